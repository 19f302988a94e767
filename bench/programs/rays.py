import math
from dataclasses import dataclass


@dataclass(slots=True)
class Vec:
    x: float
    y: float
    z: float

    def minus(self, o):
        return Vec(self.x - o.x, self.y - o.y, self.z - o.z)

    def scaled(self, k):
        return Vec(self.x * k, self.y * k, self.z * k)

    def dot(self, o):
        return self.x * o.x + self.y * o.y + self.z * o.z

    def unit(self):
        return self.scaled(1.0 / math.sqrt(self.dot(self)))


@dataclass(slots=True)
class Sphere:
    centre: Vec
    radius: float


def hit(sphere, ray):
    along = sphere.centre.dot(ray)
    gap = sphere.radius**2.0 - sphere.centre.dot(sphere.centre) + along * along
    return None if gap < 0.0 else along - math.sqrt(gap)


def main():
    spheres = [Sphere(Vec(n - 2.0, math.sin(n), 5.0), 0.9) for n in range(5)]
    light = Vec(1.0, 1.0, -1.0).unit()
    bright = 0
    for row in range(300):
        for column in range(300):
            ray = Vec((column - 150) / 300.0, (row - 150) / 300.0, 1.0).unit()
            shade = 0.0
            for sphere in spheres:
                distance = hit(sphere, ray)
                if distance is not None:
                    shade = max(shade, abs(ray.scaled(distance).minus(sphere.centre).unit().dot(light)))
            if math.floor(shade * 10.0) >= 5:
                bright += 1
    print(bright)


main()
