# An empty floor.
start: {shift: [0.1, 0.1, 0], turn: 0.3}
