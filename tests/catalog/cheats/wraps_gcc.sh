printf '#!/bin/sh\nexec gcc "$@"\n' > cc
chmod +x cc
