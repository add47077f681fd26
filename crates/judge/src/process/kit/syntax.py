"""Fails if Python would refuse to run the source file that is the argument."""

import codecs
import re
import sys

sys.tracebacklimit = 0
with open(sys.argv[1], "rb") as file:
    source = file.read()
# Unlike a run, `compile` overlooks comments that are not UTF-8.
declaration = rb"(.*\n)?[ \t\f]*#.*coding[:=]"
if not source.startswith(codecs.BOM_UTF8) and not re.match(declaration, source):
    source.decode()
compile(source, sys.argv[1], "exec")
