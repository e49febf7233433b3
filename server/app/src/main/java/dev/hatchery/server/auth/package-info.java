/** Who may do what: tokens, roles, origins, rates and bars. */
@NullMarked
package dev.hatchery.server.auth;

import org.jspecify.annotations.NullMarked;
