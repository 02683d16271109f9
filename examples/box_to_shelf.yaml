# A task of your own, with no code: move two boxes from a desk to a shelf.
#
#   kineme synth wheel --scene examples/box_to_shelf.yaml --people 2 --out boxes
#   kineme learn boxes/*.c3d --narrated --scene examples/box_to_shelf.yaml --out boxes
#   kineme run boxes/library.npz --scene examples/box_to_shelf.yaml --video --out boxes
start: {shift: [0.1, 0.1, 0], turn: 0.3}

groups:
  desk:
    position: [1.0, 0, 0.9]
    shift: [0.1, 0.1, 0.04]
    turn: 0.3
    keep_clear: [[-1.0, 0], [-0.4, 0.7]]
    places:
      desk1: {accepts: box, position: [0, 0.13, 0.06]}
      desk2: {accepts: box, position: [0, -0.13, 0.06]}
    bodies:
      desk:
        colour: [0.62, 0.47, 0.3]
        parts:
          - {box: [0.4, 0.7, 0.04], position: [0.1, 0, -0.02]}
          - {box: [0.1, 0.1, 0.9], position: [0.15, 0, -0.49]}
      box1: &box
        kind: box
        mass: 1
        placed_at: desk1
        colour: [0.2, 0.55, 0.3]
        parts: [{box: [0.14, 0.16, 0.12]}]  # or {mesh: box.stl}
      box2: {<<: *box, placed_at: desk2, colour: [0.85, 0.55, 0.2]}

  shelf:
    position: [0, 1.4, 0.97]
    yaw: 1.57
    shift: [0.1, 0.1, 0.04]
    turn: 0.3
    keep_clear: [[-1.0, 0], [-0.4, 0.7]]
    places:
      shelf1: &slot
        kind: shelf
        accepts: box
        position: [0, 0.14, 0]
        seat: [0, 0, 0.06]
        placed_within: {metres: 0.05, radians: 0.3}
      shelf2: {<<: *slot, position: [0, -0.14, 0]}
    bodies:
      bookcase:
        colour: [0.4, 0.5, 0.6]
        parts:
          - &board {box: [0.32, 0.8, 0.02], position: [0.05, 0, -0.01]}
          - {<<: *board, position: [0.05, 0, 0.42]}
          - {<<: *board, position: [0.05, 0, -0.45]}
          - {box: [0.02, 0.8, 1.55], position: [0.22, 0, -0.345]}

task:
  steps: [pick(box1), shelve(shelf1), pick(box2), shelve(shelf2)]
  goal: {shelf1: box, shelf2: box}
  actions:
    pick:
      at: box
      hand: takes
      script:
        - {hand: [-0.3, 0, 0.06]}
        - {hand: [-0.07, 0, 0], seconds: 0.9}
        - {hand: [-0.07, 0, 0], seconds: 0.4, grip: true}
        - {hand: [-0.08, 0, 0.07], seconds: 0.5}
        - {hand: [-0.25, 0, 0.12], seconds: 0.6}
    shelve:
      at: shelf
      hand: brings
      script:
        - {hand: [-0.35, 0, 0.14]}
        - {hand: [-0.08, 0, 0.11], seconds: 1.0}
        - {hand: [-0.07, 0, 0.06], seconds: 0.5}
        - {hand: [-0.07, 0, 0.06], seconds: 0.4, grip: true}
        - {hand: [-0.28, 0, 0.08], seconds: 0.7}
