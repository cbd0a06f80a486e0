/* The order of a history's runs, and their labels. */
#include "vmstats/trend/trend.h"

#include <time.h>

/* "9" comes before "10". */
static int compare_naturally(const char *a, const char *b)
{
    while (*a && *b) {
        if (!is_digit(*a) || !is_digit(*b)) {
            if (*a != *b)
                break;
            a++;
            b++;
            continue;
        }
        a += strspn(a, "0");
        b += strspn(b, "0");
        size_t a_digits = strspn(a, "0123456789");
        size_t b_digits = strspn(b, "0123456789");
        int order = a_digits != b_digits ? ORDER_OF(a_digits, b_digits) : memcmp(a, b, a_digits);
        if (order)
            return order;
        a += a_digits;
        b += b_digits;
    }
    return strcmp(a, b);
}

static int compare_labels(const void *left, const void *right)
{
    const Run *a = left;
    const Run *b = right;
    int order = compare_naturally(a->label, b->label);
    return order ? order : strcmp(a->label, b->label);
}

void history_sort_by_label(Run *runs, size_t count)
{
    list_sort(runs, count, sizeof *runs, compare_labels);
}

/* Takes ISO 8601 and what git prints by default or for mail. Without a zone, the time is UTC. */
static bool parse_date(const char *text, int64_t *seconds)
{
    static const char *const formats[] = {"%Y-%m-%dT%H:%M:%S",
                                          "%Y-%m-%d %H:%M:%S",
                                          "%Y-%m-%dT%H:%M",
                                          "%Y-%m-%d %H:%M",
                                          "%Y-%m-%d",
                                          "%a %b %d %H:%M:%S %Y",
                                          "%a, %d %b %Y %H:%M:%S",
                                          "%Y%m%dT%H%M%S",
                                          "%Y%m%dT%H%M",
                                          "%Y%m%d%H%M%S",
                                          "%Y%m%d"};
    uint64_t number = 0;
    bool is_without_dashes =
        strlen(text) == strlen("20240531") || strlen(text) == strlen("20240531140000");
    if (text_to_number(text_of(text), &number) && number <= INT64_MAX && !is_without_dashes) {
        *seconds = (int64_t)number;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct tm time = {0};
        struct tm zone = {0};
        const char *rest = strptime(text, formats[i], &time);
        if (!rest)
            continue;
        rest += *rest == '.' ? 1 + strspn(rest + 1, "0123456789") : 0;
        rest += strspn(rest, " ");
        rest = *rest && strcmp(rest, "UTC") != 0 ? strptime(rest, "%z", &zone) : "";
        *seconds = timegm(&time) - zone.tm_gmtoff;
        return rest && !*rest;
    }
    return false;
}

typedef struct {
    int64_t date;
    size_t position;
    Run run;
} DatedRun;

static int compare_dates(const void *left, const void *right)
{
    const DatedRun *a = left;
    const DatedRun *b = right;
    return a->date != b->date ? ORDER_OF(a->date, b->date) : ORDER_OF(a->position, b->position);
}

void history_sort_by_date(Run *runs, size_t count)
{
    DatedRun *dated = memory_new(count, sizeof *dated);
    size_t undated = count;
    bool any_tagged = false;
    for (size_t i = count; i-- > 0;) {
        const char *date = run_tag(&runs[i], "date");
        any_tagged |= date != NULL;
        dated[i] = (DatedRun){.position = i, .run = runs[i]};
        undated = date && parse_date(date, &dated[i].date) ? undated : i;
    }
    if (undated == count) {
        list_sort(dated, count, sizeof *dated, compare_dates);
        for (size_t i = 0; i < count; i++)
            runs[i] = dated[i].run;
    } else if (any_tagged) {
        warnings_add(&runs[undated].warnings, (InputPosition){0},
                     "this run has no `date` tag such as 2024-05-31T14:00:00Z, so the dates of the "
                     "others are not used to order the runs");
    }
    free(dated);
}
