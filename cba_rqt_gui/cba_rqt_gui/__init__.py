"""The teaching window, as an rqt plugin and by itself."""
