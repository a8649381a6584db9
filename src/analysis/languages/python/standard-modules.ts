import { createWordSet } from "../../paths/names.ts";

/** Python's standard modules except those preloaded, plus `org` and `java`, which it imports if they exist. */
const STANDARD_MODULES = createWordSet(`
  aifc annotationlib argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii bisect bz2
  calendar cgi cgitb chunk cmath cmd code codeop collections colorsys compileall compression concurrent configparser
  contextlib contextvars copy copyreg cprofile crypt csv ctypes curses dataclasses datetime dbm decimal difflib dis
  distutils doctest email ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools
  gc getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http imaplib imghdr imp importlib inspect
  ipaddress itertools java json keyword lib2to3 linecache locale logging lzma mailbox mailcap math mimetypes mmap
  modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator optparse
  org ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib pprint profile profiling
  pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib resource
  rlcompleter runpy sched secrets select selectors shelve shlex shutil signal smtpd smtplib sndhdr socket socketserver
  spwd sqlite3 sre_compile sre_constants sre_parse ssl statistics string stringprep struct subprocess sunau symtable
  sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap threading timeit tkinter token tokenize
  tomllib trace traceback tracemalloc tty turtle types typing unicodedata unittest urllib uu uuid venv warnings wave
  weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo`);

/** Private and accelerator modules start with an underscore. Some file systems ignore case. */
export function isStandardModule(name: string): boolean {
  return STANDARD_MODULES.has(name.toLowerCase()) || /^_(?!_(?:main|init|version|about|pycache)__$)\w+$/.test(name);
}
