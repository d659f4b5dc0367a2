"""The kinds of file that are not data. A file of any other kind may be a table, and is treated as private."""

PICTURES = ("png", "apng", "jpg", "jpeg", "jpe", "jfif", "gif", "svg", "webp", "avif", "tif", "tiff", "bmp", "ico")
RECORDINGS = ("mp4", "m4v", "mov", "webm", "ogv", "mp3", "m4a", "ogg", "wav", "vtt")
CODE = ("py", "r", "jl", "sh", "toml", "js", "css", "woff", "woff2")
DOCUMENTS = ("md", "pdf", "html", "tex", "bib")
NOT_DATA = (*PICTURES, *RECORDINGS, *CODE, *DOCUMENTS)
