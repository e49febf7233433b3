/** The REST API: a table of routes, each with the access that it needs, over the hosted worlds. */
@NullMarked
package dev.hatchery.server.rest;

import org.jspecify.annotations.NullMarked;
