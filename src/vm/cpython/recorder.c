/* How `record` gets stacks, sites and counters from CPython. */
#include "vmstats/vm/recorder.h"
#include "sites.h"

extern const char cpython_sitecustomize_py[], cpython_sites_py[];
extern const Sampler cpython_sampler;

/* The probe switches the counters on. PYTHONSTATS would also have a process without the probe
 * count, and print its dump among the program's errors. */
static const Setting settings[] = {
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
    .announcement = "CPython's stacks and sites (and counters, on a pystats build)",
    .if_nothing = "The probe needs CPython 3.11 or later, and is loaded through PYTHONPATH: leave "
                  "out -E, -I and -S, and have a launcher pass that variable on. The process must "
                  "end by itself or by Ctrl-C, not by another signal.",
    .sources = "*.py"};
