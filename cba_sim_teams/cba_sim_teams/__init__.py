"""Ball sorting, beacon homing and the playground: the team tasks of flexMLfD, simulated."""
