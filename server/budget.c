#include "server/budget.h"

#include "server/monitor.h"

enum { TRIFLE_BYTES = 1 << 20, WAIT_SECONDS = 60 };

struct Budget {
    size_t bytes;
    Monitor monitor;
    size_t used;
    GQueue waiting;
};

struct Reservation {
    Budget *budget;
    size_t bytes;
};

/* How many reservations this thread holds. */
static thread_local int held;

Budget *budget_new(size_t bytes) {
    Budget *budget = g_new(Budget, 1);
    *budget = (Budget){bytes, MONITOR_INITIALIZER};
    return budget;
}

void budget_free(Budget *budget) {
    g_free(budget);
}

size_t budget_used(Budget *budget) {
    monitor_enter(&budget->monitor);
    size_t used = budget->used;
    monitor_leave(&budget->monitor);
    return used;
}

static bool can_grant(Budget *budget, const Reservation *reservation) {
    /* In line, a holder could wait for itself, or behind a request that waits for it. */
    if (held)
        return budget->used <= budget->bytes;
    return g_queue_peek_head(&budget->waiting) == reservation &&
           budget->used + reservation->bytes <= budget->bytes;
}

Reservation *budget_reserve(Budget *budget, double bytes, GError **error) {
    g_autofree Reservation *reservation = g_new0(Reservation, 1);
    if (!budget || bytes <= TRIFLE_BYTES)
        return g_steal_pointer(&reservation);
    *reservation = (Reservation){budget, (size_t)MIN(bytes, (double)budget->bytes)};
    int64_t deadline = deadline_in(WAIT_SECONDS);
    GList place = {reservation};
    monitor_enter(&budget->monitor);
    g_queue_push_tail_link(&budget->waiting, &place);
    while (!can_grant(budget, reservation) && monitor_wait(&budget->monitor, deadline)) {
    }
    bool granted = can_grant(budget, reservation);
    budget->used += granted ? reservation->bytes : 0;
    held += granted;
    g_queue_unlink(&budget->waiting, &place);
    monitor_leave_changed(&budget->monitor);
    if (granted)
        return g_steal_pointer(&reservation);
    fail(error, ERROR_BUSY,
         "Other large requests have held the memory for a minute (--max-request-memory-mib). "
         "Try again.");
    return nullptr;
}

void reservation_free(Reservation *reservation) {
    if (reservation && reservation->budget) {
        monitor_enter(&reservation->budget->monitor);
        reservation->budget->used -= reservation->bytes;
        held--;
        monitor_leave_changed(&reservation->budget->monitor);
    }
    g_free(reservation);
}
