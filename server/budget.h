/* The memory that requests share, apart from the jobs': those that need much of it take turns. */
#pragma once

#include "core/base/error.h"

typedef struct Budget Budget;

Budget *budget_new(size_t bytes);
void budget_free(Budget *budget);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Budget, budget_free)
size_t budget_used(Budget *budget);

typedef struct Reservation Reservation;

/* Waits until there is room, in order of arrival, and fails with ERROR_BUSY after a minute. More
 * than the whole budget is granted to one request at a time; a trifle never waits. A thread that
 * already holds a reservation passes the line, and one such at a time may overdraw. `budget` may be
 * nullptr, for no limit. */
Reservation *budget_reserve(Budget *budget, double bytes, GError **error);
/* On the thread that made it. */
void reservation_free(Reservation *reservation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reservation, reservation_free)
