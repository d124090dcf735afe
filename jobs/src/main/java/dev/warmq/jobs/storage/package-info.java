/** The output folder on a local disk, HDFS or an object store, and the lock on it. */
@NullMarked
package dev.warmq.jobs.storage;

import org.jspecify.annotations.NullMarked;
