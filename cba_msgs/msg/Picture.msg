# A simulator's live picture, as shapes that are drawn in order.

float32 width   # in the shapes' unit
float32 height  # in the shapes' unit
Shape[] shapes  # from back to front
