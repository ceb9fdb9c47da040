# Values under feature names, in any order. An absent optional feature is left out, or is NaN.

string[] names       # features with a number for a value; a boolean is 0 or 1
float64[] values     # one for each of names
string[] text_names  # features with a text for a value
string[] texts       # one for each of text_names
