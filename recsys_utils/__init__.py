"""The code that the lessons share. Imports run data <- models <- evaluation <- course <- cli."""
