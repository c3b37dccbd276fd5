/* Who may ask. With a token, whoever shows it. Without one, programs on this machine and the page
 * itself, but no other web site that the user's browser has open. */
#pragma once

#include "server/http/request.h"

bool access_check(const Config *config, struct MHD_Connection *connection, bool is_public,
                  GError **error);
