"""The sizes at which the models take a short cut. A cell is one number of a model matrix."""

from dataclasses import dataclass


@dataclass
class Limits:
    # Threads. With less work, Python's own overhead outweighs the arithmetic.
    threads: int = 4
    threaded_cells: int = 100_000

    # Blocks of rows. With shorter ones, threads spend their time handing over the interpreter's lock.
    block_cells: int = 1 << 20
    min_block_rows: int = 2048
    max_block_rows: int = 32_768
    strip_rows: int = 24
    cached_cells: int = 1 << 22

    # From these sizes on, a matrix is summed over in a quicker form.
    cross_product_cells: int = 500_000
    centred_in_sums_cells: int = 500_000
    whitened_in_sums_cells: int = 2_000_000
    compact_cells: int = 2_000_000
    compact_level_columns: int = 30
    compact_block_rows: int = 16_384

    # Fitting. Up to `reordered_rows` the rows are put in their shuffled order, so that not even rounding depends on
    # the table's order. Refinement costs about forty passes, so a larger matrix gets it only when it is badly needed.
    reordered_rows: int = 200_000
    refined_cells: int = 50_000
    factored_rows: int = 100_000
    starting_rows: int = 20_000
    summary_rows: int = 5000
    knot_rows: int = 3000
    # Rows times terms squared times the intervals to profile. At the limit, that takes about a quarter of a minute.
    profile_work: float = 1e9
    class_work: float = 3e10
    # With more groups or more work than this, no single group has leverage enough to be worth measuring.
    jackknife_groups: int = 1000
    jackknife_work: float = 3e10

    # The seeded samples that stand for a large table.
    search_rows: int = 10_000
    first_curve_cells: int = 1_000_000
    candidate_cells: int = 2_000_000
    validation_rows: int = 30_000
    validation_cells: int = 2_000_000
    screened_rows: int = 100_000
    min_screened_rows: int = 20_000
    screened_cells: int = 3_000_000
    averaged_rows: int = 20_000
    min_averaged_rows: int = 3000
    averaged_cells: int = 1_000_000
    suspect_rows: int = 5000
    ranked_rows: int = 2000
    leakage_rows: int = 50_000
    scatter_rows: int = 100_000
    copied_rows: int = 50_000
    filling_rows: int = 10_000
    filling_cells: int = 5_000_000
    imputing_cells: int = 40_000_000


LIMITS = Limits()
