"""The sentences, tables and figures that the analyses share."""
