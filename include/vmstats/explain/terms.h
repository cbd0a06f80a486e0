/* The jargon of reports, explained for a programmer who knows no VM. */
#ifndef VMSTATS_EXPLAIN_TERMS_H
#define VMSTATS_EXPLAIN_TERMS_H

typedef struct {
    const char *name;
    const char *forms; /* as it is written, between '|', in lower case; a last * is any ending */
    const char *vms;   /* globs of the ids of the VMs whose reports use it in this sense */
    const char *text;  /* plain words */
} Term;

/* Ends in a zeroed entry. Where the forms of two terms overlap, the longer stands first. */
extern const Term terms[];

#endif
