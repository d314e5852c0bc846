"""What later versions of Unicode changed about the characters of Unicode 14, which Perl 5.36 has.

`regex` follows the newest version. For each property: the code points to add, and those to remove.
"""

CHANGES = {
    "Alphabetic": ("", "363-36F C04 F82-F83 1DD3-1DE6 11080-11081"),
    "Bidi_Mirrored": ("", "226D"),
    "Case_Ignorable": ("1171E", ""),
    "Cased": ("295", "10FC A7F2-A7F4 AB69"),
    "Diacritic": (
        "",
        "5A2 5C5 5C7 656 6E2 8D3 E3A 1734 1A60 1BE6 1BF2-1BF3 1D9B-1DBE A806 A82C 10A38-10A3A "
        "10A3F 1133B",
    ),
    "Extender": ("", "A71 AFB 11237"),
    "ID_Continue": ("", "200C-200D 30FB FF65"),
    "Lowercase": ("295", "10FC A7F2-A7F4 AB69"),
    "Sentence_Terminal": ("", "17D4-17D5 2024 2CF9-2CFB FE12 FE15-FE16"),
    "Terminal_Punctuation": ("836", "2024 2CF9-2CFB FE12 FE15-FE16"),
    "XID_Continue": ("", "200C-200D 30FB FF65"),
    "LC": ("295", ""),
    "Ll": ("295", ""),
    "Lo": ("", "295"),
    "Mc": ("", "1171E"),
    "Mn": ("1171E", ""),
    "scx=Adlam|Adlm": ("", "204F 2E41"),
    "scx=Arabic|Arab": ("", "204F 2E41"),
    "scx=Armenian|Armn": ("", "308"),
    "scx=Avestan|Avst": ("", "B7 2E30-2E31"),
    "scx=Bengali|Beng": ("", "2BC"),
    "scx=Bopomofo|Bopo": ("", "2C7 2C9-2CB 2D9"),
    "scx=Carian|Cari": ("", "B7 205A 205D 2E31"),
    "scx=Caucasian_Albanian|Aghb": ("", "304 331 35E"),
    "scx=Cherokee|Cher": ("", "300-302 304 30B-30C 323-324 330-331"),
    "scx=Common|Zyyy": (
        "B7 2BC 2C7 2C9-2CB 2CD 2D7 2D9 374 16EB-16ED 204F 205A 205D 2E17 2E30-2E31 2E3C 2E41 "
        "2FF0-2FFB",
        "",
    ),
    "scx=Coptic|Copt|Qaac": ("", "B7 300 304-305 307 374-375 2E17"),
    "scx=Cyrillic|Cyrl": ("", "2BC 300-302 304 306 308 30B 311"),
    "scx=Devanagari|Deva": ("1CF5-1CF6", "2BC"),
    "scx=Duployan|Dupl": ("", "B7 307-308 30A 323-324 2E3C"),
    "scx=Elbasan|Elba": ("", "B7 305"),
    "scx=Ethiopic|Ethi": ("", "30E"),
    "scx=Georgian|Geor": ("", "B7 589 205A 2E31"),
    "scx=Glagolitic|Glag": ("", "B7 303 305 589 10FB 205A"),
    "scx=Gothic|Goth": ("", "B7 304-305 308 331"),
    "scx=Greek|Grek": ("", "B7 300-301 304 306 308 313 374 205D"),
    "scx=Gunjala_Gondi|Gong": ("", "B7"),
    "scx=Han|Hani": ("", "B7 2FF0-2FFB"),
    "scx=Hebrew|Hebr": ("", "307-308"),
    "scx=Inherited|Zinh|Qaai": ("300-30E 310-311 313 323-325 32D-32E 330-331 358 35E", ""),
    "scx=Kaithi|Kthi": ("", "2E31"),
}
