"""The labels of rows that summarize other rows."""

import re

GAP = "[ \u3000]*"
JAPANESE = "|".join(
    GAP.join(label)
    for label in ("合計", "合計点", "総計", "総合計", "小計", "計", "総数", "全国", "全国計", "全国合計")
)
ENGLISH = "(?:grand |sub-? ?)?totals?|ｔｏｔａｌ|sum|summe|gesamt(?:ergebnis)?|total g[eé]n[eé]ral|totale complessivo"
TOTAL_PATTERN = rf"(?i)^(?:0+_?{GAP})?[(（【\[<＜]?(?:{JAPANESE}|{ENGLISH})[)）】\]>＞]?{GAP}(?:[:：]|[(（].*[)）])?$"
# A subtotal carries its group's name. 計 needs a space or a group's ending before it, or 時計 would be one.
SUBTOTAL = "(?:[ _\u3000](?:集?計|(?:sub-?)?total)|[小合]計|[県市区部課店月年期]計|地方計)$"
ANY_TOTAL_PATTERN = f"{TOTAL_PATTERN}|{SUBTOTAL}"
# A mark sheet gives the full marks a row of their own.
FULL_MARKS = re.compile(r"(?i)満点|配点|points possible")
# "Average" alone may be a grade, so in a column of words it counts only next to a total.
AVERAGE = re.compile(rf"(?i)(?:全国|総|全体|クラス|学年|学級)?平{GAP}均[値点]?|(?:class |overall )?average|mean")
# Spreadsheet users add these below a total or a mean.
STATISTIC = re.compile(
    r"(?i)標準偏差|分散|中央値|最[大小高低][値点]?|件数|(?:受験)?人数|(?:受験|回答)者数"
    r"|s\.?d\.?|std\.?(?: ?dev\.?)?|stdev"
    r"|standard deviation|variance|median|m(?:ax|in)(?:imum)?|highest|lowest|count"
)
