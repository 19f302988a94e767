import math
from dataclasses import dataclass

EPOCHS = 50
RATE = 0.05

seed = 11


def noise():
    global seed
    seed = seed * 48271 % 2147483647
    return seed / 2147483647.0 * 2.0 - 1.0


def dot(a, b):
    total = 0.0
    for x, y in zip(a, b, strict=True):
        total += x * y
    return total


def squash(x):
    return x / (1.0 + abs(x))


def slope(y):
    return (1.0 - abs(y)) * (1.0 - abs(y))


@dataclass
class Layer:
    weights: list
    biases: list

    def forward(self, signal):
        return [squash(dot(row, signal) + bias) for row, bias in zip(self.weights, self.biases, strict=True)]


def new_layer(inputs, outputs):
    return Layer([[noise() for _ in range(inputs)] for _ in range(outputs)], [noise() for _ in range(outputs)])


def activations(layers, features):
    every = [features]
    for layer in layers:
        every.append(layer.forward(every[-1]))
    return every


def train(layers, features, label):
    outputs = activations(layers, features)
    miss = outputs[-1][0] - label
    errors = [miss]
    for depth in reversed(range(len(layers))):
        layer = layers[depth]
        signal = outputs[depth]
        earlier = [0.0] * len(signal)
        for j, error in enumerate(errors):
            delta = error * slope(outputs[depth + 1][j])
            row = layer.weights[j]
            for i, strength in enumerate(signal):
                earlier[i] += delta * row[i]
                row[i] -= RATE * delta * strength
            layer.biases[j] -= RATE * delta
        errors = earlier
    return miss * miss


examples = []
for _ in range(300):
    features = [noise(), noise()]
    examples.append((features, 0.8 if 0.2 < dot(features, features) < 0.7 else -0.8))
layers = [new_layer(2, 10), new_layer(10, 8), new_layer(8, 1)]
for epoch in range(1, EPOCHS + 1):
    loss = sum(train(layers, features, label) for features, label in examples)
    if epoch % 5 == 0:
        right = sum(activations(layers, features)[3][0] * label > 0.0 for features, label in examples)
        print(f"epoch {epoch}: loss {math.floor(loss * 100.0) / 100.0}, {right} of {len(examples)} right")
