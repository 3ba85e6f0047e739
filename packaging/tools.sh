# shellcheck shell=sh
# Installs the tools of requirements.txt under target/, and names their Python in $python.

mkdir -p target/package-tools
tools=$(cd target/package-tools && pwd -P)
case $(uname) in
MINGW* | MSYS*) python=$tools/Scripts/python.exe base=python ;;
*) python=$tools/bin/python base=python3 ;;
esac

if ! cmp -s packaging/requirements.txt "$tools/installed" || [ ! -x "$python" ]; then
    echo "installing the packaging tools under target/package-tools/" >&2
    "$base" -m venv --clear "$tools"
    "$python" -m pip install --quiet --no-compile --requirement packaging/requirements.txt
    cp packaging/requirements.txt "$tools/installed"
fi
