# Furniture all round the robot, some of it near enough to be in the way of a kick or an arm.
extends: floor
groups:
  post:
    count: 2
    distance: [0.55, 1.0]
    gap: 0.2
    bodies:
      post:
        colour: [0.85, 0.55, 0.2]
        parts: [{cylinder: {radius: 0.06, length: 1.9}, position: [0, 0, 0.95]}]
  crate:
    count: 3
    distance: [0.7, 2.2]
    turn: 3.14
    gap: 0.3
    bodies:
      crate:
        colour: [0.62, 0.47, 0.3]
        parts: [{box: [0.4, 0.4, 0.5], position: [0, 0, 0.25]}]
  cabinet:
    count: 2
    distance: [1.2, 2.4]
    turn: 3.14
    gap: 0.9
    bodies:
      cabinet:
        colour: [0.4, 0.5, 0.6]
        parts: [{box: [0.4, 0.8, 1.4], position: [0, 0, 0.7]}]
