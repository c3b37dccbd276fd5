/* What another process needs to work on a ledger's passes: its samples, and its terms. */
#pragma once

#include "core/pairs/ledger.h"
#include "core/rivals/daga.h"
#include "core/shards/parcel.h"
#include "core/sig/sig.h"

/* The observed samples or the pool, whichever the pass reads. */
Parcel *samples_pack(const PairData *data, PassKind pass);

/* The statistic, the options, the counter and any fixed bars. */
Parcel *terms_pack(const Ledger *ledger, GError **error);

/* A ledger as another process rebuilds it. Only one with a Counter can describe pairs. */
typedef struct {
    Ledger ledger;
    PairData data; /* with the samples of one pass, which stay in their parcel's bytes */
    union {
        Statistic base;
        SigStatistic sig;
        DagaStatistic daga;
    } statistic;
    Null *nulls;
} Replica;

bool terms_unpack(Replica *replica, Unread *unread, const Kernel *kernel, GError **error);
bool samples_unpack(Replica *replica, PassKind pass, Unread *unread, GError **error);
void replica_clear(Replica *replica);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Replica, replica_clear)

static inline bool pass_shuffles(PassKind pass) {
    return pass != PASS_PARTNERS && pass != PASS_OBSERVED;
}
