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
    "LC": ("295", ""),
    "Ll": ("295", ""),
    "Lo": ("", "295"),
    "Lowercase": ("295", "10FC A7F2-A7F4 AB69"),
    "Mc": ("", "1171E"),
    "Mn": ("1171E", ""),
    "Sentence_Terminal": ("", "17D4-17D5 2024 2CF9-2CFB FE12 FE15-FE16"),
    "Terminal_Punctuation": ("836", "2024 2CF9-2CFB FE12 FE15-FE16"),
    "XID_Continue": ("", "200C-200D 30FB FF65"),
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
    "scx=Kannada|Knda": ("", "B83 1CD3"),
    "scx=Katakana|Kana": ("", "305 323"),
    "scx=Latin|Latn": (
        "",
        "B7 2BC 2C7 2C9-2CB 2CD 2D7 2D9 300-30E 310-311 313 323-325 32D-32E 330-331 358 35E "
        "1DF8 2E17",
    ),
    "scx=Lisu|Lisu": ("", "2BC 2CD 300A-300B"),
    "scx=Lycian|Lyci": ("", "205A"),
    "scx=Lydian|Lydi": ("", "B7 2E31"),
    "scx=Mahajani|Mahj": ("", "B7"),
    "scx=Malayalam|Mlym": ("", "B83 1CF2"),
    "scx=Meroitic_Hieroglyphs|Mero": ("", "205D"),
    "scx=Mongolian|Mong": ("", "3001-3002 3008-300B"),
    "scx=Nandinagari|Nand": ("", "951"),
    "scx=Newa|Newa": ("", "951-952 1CD5 1CD7-1CD8 1CE2 1CE9 1CEB 1CED"),
    "scx=Old_Hungarian|Hung": ("", "205A 205D 2E31 2E41"),
    "scx=Old_Permic|Perm": ("", "B7 300 306-308 313"),
    "scx=Old_Turkic|Orkh": ("", "205A 2E30"),
    "scx=Osage|Osge": ("", "301 304 30B 358"),
    "scx=Phags_Pa|Phag": ("", "202F 3002"),
    "scx=Runic|Runr": ("", "16EB-16ED"),
    "scx=Samaritan|Samr": ("", "2E31"),
    "scx=Sharada|Shrd": ("", "1CEA 1CED A830-A835 A838"),
    "scx=Shavian|Shaw": ("", "B7"),
    "scx=Sinhala|Sinh": ("", "1CF2"),
    "scx=Syriac|Syrc": ("", "303-304 307-308 30A 323-325 32D-32E 330-331"),
    "scx=Tai_Le|Tale": ("", "300-301 307-308 30C"),
    "scx=Tangut|Tang": ("", "2FF0-2FFB"),
    "scx=Telugu|Telu": ("", "B83 1CD5-1CD6 1CD8"),
    "scx=Thai|Thai": ("", "2BC 2D7 303 331"),
    "scx=Tibetan|Tibt": ("", "3008-300B"),
    "scx=Tifinagh|Tfng": ("", "302 304 306-309 323"),
    "scx=Tirhuta|Tirh": ("", "1CD5 1CE2"),
    "scx=Toto|Toto": ("", "2BC"),
}

# Code points that were first assigned after Unicode 14.
NEWER = (
    "558 58B-58C 5C8-5C9 88F 897 B53-B54 C5C CDC CF3 ECE 1ACF-1AF0 1B4E-1B4F 1B7F "
    "1C89-1C8A 208F 209D-209F 20C1-20C4 2427-2429 2B96 2E60-2E63 2FFC-2FFF 31E4-31E5 31EF "
    "A7CB-A7CF A7D2 A7D4 A7DA-A7DD A7E2 A7F1 AB6C-AB6D FBC3-FBD2 FD90-FD91 FDC8-FDCE "
    "105C0-105F3 107BB-107BF 10940-10959 10D40-10D65 10D69-10D85 10D8E-10D8F 10EC2-10EC7 "
    "10EC9-10EEE 10EF0-10EFF 1123F-11241 11380-11389 1138B 1138E 11390-113B5 113B7-113C0 "
    "113C2 113C5 113C7-113CA 113CC-113D5 113D7-113D8 113E1-113E2 116D0-116E3 11B00-11B0A "
    "11B60-11B67 11BC0-11BE1 11BF0-11BF9 11DB0-11DDB 11DE0-11DE9 11DF0-11DF1 11F00-11F10 "
    "11F12-11F3A 11F3E-11F5A 1246F 12475-1247F 12550-12686 1342F 13439-13455 13460-143FA "
    "16100-16139 16D40-16D79 16EA0-16EB8 16EBB-16ED3 16FF2-16FF6 187F8-187FF 18CD6-18CDA "
    "18CFF 18D09-18D20 18D80-18DF2 18E00-19191 191A0-191D2 1B123-1B128 1B132 1B155 1B168 "
    "1CC00-1CCFC 1CD00-1CEB3 1CEBA-1CED0 1CED2-1CED4 1CEDD-1CEFD 1D127-1D128 1D1EB-1D1FF "
    "1D250-1D281 1D2C0-1D2D3 1D6A6 1DB00-1DB1C 1DF1F-1DF81 1DF90-1DF96 1DFCD-1DFFF "
    "1E030-1E06D 1E08F 1E4D0-1E4F9 1E5D0-1E5FA 1E5FF 1E6C0-1E6DE 1E6E0-1E6F5 1E6FE-1E6FF "
    "1F1AE 1F6D8-1F6D9 1F6DC 1F774-1F77F 1F7D9-1F7DB 1F7F1-1F7FF 1F8B2-1F8BB 1F8C0-1F8C1 "
    "1F8D0-1F8D8 1FA54-1FA57 1FA75-1FA77 1FA87-1FA8F 1FAAD-1FAAF 1FABB-1FABF 1FAC6 1FAC8 "
    "1FACC-1FACF 1FADA-1FADD 1FADF 1FAE8-1FAEB 1FAEF 1FAF7-1FAFA 1FBCB-1FBEF 1FBFA "
    "2B739-2B73F 2B81E 2CEA2-2CEAD 2EBF0-2EE5D 31350-33479 3D000-3FC3F"
)
