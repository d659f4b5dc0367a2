"""What the analyses that describe a table share."""

from kaiki import TerminalMessages

message = TerminalMessages(__file__)
