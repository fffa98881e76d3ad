#include "front/common/preprocessor.h"
