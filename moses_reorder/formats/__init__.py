"""Reading and writing the line formats of Moses, taggers and parsers."""
