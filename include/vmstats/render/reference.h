/* Plain text about the VMs themselves, where render.h is about a run. */
#ifndef VMSTATS_RENDER_REFERENCE_H
#define VMSTATS_RENDER_REFERENCE_H

#include "vmstats/explain/glossary.h"
#include "vmstats/render/render.h"

/* Of the rendering, these use the width and the colour. */
void render_definitions(const Glossary *glossary, const Rendering *rendering, Buffer *into);

/* The ids of a VM's tables and columns; `in_full` adds what they hold. */
void render_table_list(const Schema *schema, bool in_full, const Rendering *rendering,
                       Buffer *into);

#endif
