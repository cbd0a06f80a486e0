#include "vmstats/vm/recorder.h"
#include "sites.h"

extern const char cpython_sitecustomize_py[], cpython_sites_py[];
extern const Sampler cpython_sampler;

static const Setting settings[] = {
    {"PYTHONSTATS", "1", SETTING_DEFAULT, .is_internal = true},
    {"PYTHONHASHSEED", "0", .kind = SETTING_DEFAULT},
    {"PYTHONPATH", "{probes}", SETTING_PREPEND, .separator = ":", .is_internal = true},
    {0}};

/* A file in the cache's place has every process compile the probe, and so count alike. */
static const Probe probes[] = {{"sitecustomize.py", cpython_sitecustomize_py},
                               {"sites.py", cpython_sites_py},
                               {"__pycache__", ""},
                               {0}};

const Recorder cpython_recorder = {
    .programs = "python|python[23]|python[23].[0-9]*|python3[dt]|python3-dbg|python.exe",
    .launchers = "pytest|py.test|tox|nox|uv|uvx|poetry|pipenv|pdm|hatch|pyperformance|mypy|"
                 "django-admin|flask|gunicorn|uvicorn",
    .query = (const char *const[]){"--version", NULL},
    .settings = settings,
    .probes = probes,
    .sampler = &cpython_sampler,
    .on_stderr = {.start = "opcode[",
                  .lines = "opcode*: [0-9]*|    opcode*: [0-9]*|Calls *: [0-9]*|Frame*: [0-9]*|"
                           "Object *: [0-9]*|GC*: [0-9]*|Optimiz*: [0-9]*|Executors *: [0-9]*|"
                           "Trace *: [0-9]*|uop*: [0-9]*|*_opcode*: [0-9]*|JIT *: [0-9]*|"
                           "Mutex *: [0-9]*|QSBR *: [0-9]*|World *: [0-9]*|Rare event *: [0-9]*",
                  .is_rare = true},
    .announcement = "CPython's sites (and counters, on a pystats build)",
    .if_nothing = "The probe needs CPython 3.11 or later, and is loaded through PYTHONPATH: leave "
                  "out -E, -I and -S, and have a launcher pass that variable on. The process must "
                  "end by itself or by Ctrl-C, not by another signal.",
    .sources = "*.py"};
