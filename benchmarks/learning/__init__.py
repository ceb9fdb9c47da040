"""How many demonstrations a policy needs, how honestly it stops asking, and how fast it is."""
