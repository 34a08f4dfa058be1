version: 1
outputs: [edges.pgm]
