#!/bin/sh
# Runs pytest on Windows CPython under Wine: under_wine.sh FOLDER [PYTEST ARGUMENTS...], from the repository's root.
#
# It needs wine, micromamba and GNU ld. The first run sets FOLDER up, which takes some minutes and about 2 GB.
set -eu
mkdir -p "$1"
folder=$(cd "$1" && pwd)
shift
python=$folder/python
# No installers of extras, and no debugger that waits for a person after a crash.
export WINEPREFIX="$folder/prefix" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe='

# Later versions copy files with `CopyFile2`, which Wine 8 lacks.
if [ ! -e "$python/python.exe" ]; then
    micromamba create --yes --quiet --prefix "$python" --platform win-64 --override-channels -c conda-forge python=3.11
fi

# pip judges a requirement's platform by the machine that it runs on, so those of Windows are named here.
# NumPy 2 calls `crealf`, which Wine 8 lacks.
requirements=$(.venv/bin/python -c '
import tomllib
project = tomllib.load(open("pyproject.toml", "rb"))["project"]
print(*project["dependencies"], *project["optional-dependencies"]["lsp"], sep="\n")
print("pywin32", "colorama", "numpy==1.26.4", "pytest", "hypothesis", sep="\n")')
if [ "$requirements" != "$(cat "$folder/requirements.txt" 2>/dev/null)" ]; then
    echo "$requirements" > "$folder/wanted.txt"
    grep -iv '^numpy==' constraints.txt > "$folder/constraints.txt"
    .venv/bin/python -m pip install --quiet --disable-pip-version-check --upgrade --no-compile --only-binary=:all: \
        --platform win_amd64 --python-version 3.11 --target "$python/Lib/site-packages" \
        --constraint "$folder/constraints.txt" --requirement "$folder/wanted.txt"
    mv "$folder/wanted.txt" "$folder/requirements.txt"
fi

random_numbers=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
if [ ! -e "$folder/prefix.ready" ]; then
    wine wineboot --init
    wine winecfg -v win10
    # Wheels built from Rust call `ProcessPrng`, which Wine 8 lacks.
    if [ ! -e "$random_numbers" ]; then
        printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' > "$folder/prng.def"
        ld -m i386pep --shared -e 0 -o "$random_numbers" "$folder/prng.def"
    fi
    touch "$folder/prefix.ready"
fi

# Python under Wine cannot use a file or a terminal of the host as a standard stream, but it can use a pipe.
unset PYTHONDONTWRITEBYTECODE
{ status=0; wine "$python/python.exe" -m pytest -p windows.wine_gaps -p no:cacheprovider "$@" 2>&1 </dev/null || status=$?
  echo "$status" > "$folder/status"; } | cat
exit "$(cat "$folder/status")"
