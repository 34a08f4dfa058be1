version: 1
outputs: [squares.txt]
