/** The record of every attempt of every run, from which all other output derives. */
@NullMarked
package dev.warmq.jobs.journal;

import org.jspecify.annotations.NullMarked;
