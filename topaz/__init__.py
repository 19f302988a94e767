"""An independent toolchain for STUDIO HAZE's Topaz language."""
