# A part of a Picture.

string kind     # rectangle or ellipse
float32 x       # the centre, from the left
float32 y       # the centre, from the top
float32 width   # before turning
float32 height  # before turning
float32 angle   # radians, clockwise
string color    # as #rrggbb or #aarrggbb; empty for a label alone
string label    # plain text, written on the centre
