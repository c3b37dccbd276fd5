/* What a span of a pass has added to a ledger, packed for another ledger to merge. */
#pragma once

#include "core/pairs/ledger.h"
#include "core/shards/parcel.h"

/* The ledger must hold just this span of the pass, and outlive the parcel. */
Parcel *results_pack(const Ledger *ledger, Span span, GError **error);
/* Has the effect of ledger_add. A pass's spans may come in any order. */
bool results_merge(Ledger *ledger, Span span, Unread *unread, GError **error);
