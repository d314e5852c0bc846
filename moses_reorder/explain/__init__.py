"""What the rules did to each sentence, as data, as text and as a web page."""
