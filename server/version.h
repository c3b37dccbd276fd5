#pragma once

#define ONCOSTAGE_VERSION "0.1.0"
