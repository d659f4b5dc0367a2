"""Headings that mark a column as private or as harmless. The patterns match the result of `heading_words`."""

import re

PEOPLE = (
    r"customer|client|user|member|employee|staff|patient|student|person|respondent|participant|applicant|author|owner"
    r"|manager|agent|teacher|doctor|buyer|seller|guest|contact|assignee|reviewer|sales ?(?:person|man|rep)|rep"
    r"|driver|cashier|instructor|supervisor|physician|nurse|reporter|creator|watchers?|operator|technician|analyst"
    r"|pupil|tutor|parent|guardian|coach|payee|payer|beneficiary|recipient|sender|counterparty|kunde|kundin|mitarbeiter"
    r"|verkäufer|bearbeiter|ansprechpartner"
)
JAPANESE_PEOPLE = (
    r"顧客|お客様|会員|社員|従業員|職員|患者|生徒|学生|児童|ユーザー?|.*担当|.*(?:振込|依頼|受取|差出|名義)人"
    r"|スタッフ|ドライバー|オペレーター?|運転手|講師|教員|担任|主治医|担当医|上長|上司|店長"
    r"|(?!喫煙|飲酒|配偶|.*経験|既婚|高齢).+者"
)
RECORDS = rf"{PEOPLE}|account|order|invoice|serial|ticket|card|policy|passport|transaction|record|case|subject|session"
ID_HEADING = re.compile(
    rf"(?:^| )(?:id|uuid|guid|ssn|isbn|iban|zip|zipcode|postcode|plz)$|^id "
    rf"|(?:{RECORDS}|product|item|store|shop|row)id$"
    rf"|(?:{RECORDS}) ?(?:no|nr|num|number|code|key)$|(?:zip|postal|post) code|番号$|nummer$|識別子|マイナンバー"
    rf"|(?:{JAPANESE_PEOPLE}|注文|伝票|受付|管理) ?(?:コード|cd)$"
    # NO is also nitric oxide.
    r"|(?<=[\u3040-\u9fff])(?<!窒素)(?<!呼気) no$"
    r"|fingerprint$|last 4$|external (?:data )?reference$"
)
# Under these, long numbers are someone's, and short ones are counts.
HOLDING_HEADING = re.compile(r"(?:カルテ|学籍|診察券|保険証|口座|内線)$")
# Survey tools record where each respondent was.
WHEREABOUTS_HEADING = re.compile(r"location (?:latitude|longitude)")
ROW_HEADING = re.compile(
    r"|unnamed 0(?: \d+)?|no|nr|obs|observation|index|idx|row|row ?(?:names?|number|num|no)|seq|case|連番|通番|項番|行"
)
INDIVIDUAL_HEADING = re.compile(rf"{PEOPLE}|subject|sample|record|(?:{JAPANESE_PEOPLE})")
MEASURE_HEADING = re.compile(
    r"^[ntx]$|(?:^| )(?:time|second|minute|hour|day|week|month|quarter|year|period|age|step|epoch|iteration|trial|round"
    r"|rank|dose|temp|temperature|distance|depth|size|length|count|level|score|tag|woche|jour|semaine)s?(?: |$)"
    r"|[秒分時日週月年期齢回数量度]|順位|距離"
)
NAME_HEADING = re.compile(
    r"(?:^| )(?:name|names|surname|nickname|(?:user|first|last|full|vor|nach)name|login|password|token|nom|nombre)$"
    rf"|^(?:{PEOPLE})$|^name of|(?:ed|assigned) (?:by|to)$|auftraggeber|empfänger|begünstigter|氏名|名前|姓名|名字|苗字"
    r"|^who (?:is|was|are) |担当者?名?を|宛名|名義|連絡先|フリガナ|ふりがな|ニックネーム|イニシャル|パスワード"
    rf"|^[姓名]$|^(?:{JAPANESE_PEOPLE})名?$|(?:^| )(?:address|addr|street|strasse|ip|url)(?: |$)|住所|番地"
)
TEXT_HEADING = re.compile(
    r"(?:^| )(?:comment|note|remark|memo|feedback|description|message|review|text|suggestion)s?(?: \d+)?$"
    r"|anything else|please (?:specify|explain|describe)|open ended|free text|verwendungszweck|kommentar|bemerkung"
    r"|コメント|備考|メモ$|自由記[述入]|自由回答|ご自由に|感想|意見|要望|摘要|特記|所見|本文"
)
EMAIL_HEADING = re.compile(r"(?:^| )e? ?mail(?: address)?(?: \d+)?$|メール$|アドレス|メアド")
PHONE_HEADING = re.compile(
    r"(?:^| )(?:(?:tele|cell)?phone|tel|telefon|mobile|fax)(?: (?:no|num|number|\d+))?$|電話|携帯$|携帯番号|連絡先"
)
GROUP_HEADING = re.compile(
    r"(?:^| )(?:group|type|kind|class|category|level|grade|status|segment|sex|gender|species|variety"
    r"|treatment|condition|r[eé]gion|area|country|state|province|prefecture|county|city|town|district|station|branch"
    r"|store|shop|site|department|dept|team|product|item|brand|model|plan|channel|industry|colou?r|size|month"
    r"|quarter|season|weekday|day|period|weather|result|indicator|series|variable|course)(?: name)?$"
    r"|(?:区分|分類|種類|種別|性別|地域|地方|地区|都道府県|県|市|町村|国|駅|店|店舗|部署|部門|商品|製品|品目|品種|項目|産業"
    r"|業種|年代|年齢|階級|年度|月|曜日|期|季節|天気|結果|間取り|カテゴリー?|グループ|エリア|プラン|ランク)名?$"
)
