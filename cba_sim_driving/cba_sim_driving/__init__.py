"""A simulated highway, with a car to teach and a scripted teacher."""
