/* A request becomes a design: the steps in their order. */
#include "core/prep/design_steps.h"

Design *design_assign(const Sheet *sheet, const DesignRequest *request, Report *report,
                      GError **error) {
    DesignRequest any_size = *request;
    any_size.min_stage_size = 1;
    return assign_stages(sheet, &any_size, nullptr, report, error);
}

static bool need_column(GPtrArray *needed, const Sheet *sheet, const char *name, const char *field,
                        GError **error) {
    const SheetColumn *column = sheet_require(sheet, name, field, error);
    if (column)
        g_ptr_array_add(needed, (void *)column);
    return column != nullptr;
}

Design *design_build(const Sheet *sheet, const DesignRequest *request, Report *report,
                     GError **error) {
    g_autoptr(GPtrArray) needed = g_ptr_array_new();
    if (request->blocks && !need_column(needed, sheet, request->blocks, "blocks", error))
        return nullptr;
    for (const char *const *name = request->covariates; name && *name; name++)
        if (!need_column(needed, sheet, *name, "covariates", error))
            return nullptr;

    g_autoptr(Design) design = assign_stages(sheet, request, needed, report, error);
    if (!design || !check_tissues(design, sheet, request, error) ||
        (request->blocks && !add_blocks(design, needed->pdata[0], report, error)) ||
        !add_covariates(design, sheet, request, report, error))
        return nullptr;
    note_confounders(design, sheet, request, report);
    return g_steal_pointer(&design);
}
