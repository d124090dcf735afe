package dev.warmq.jobs.order;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Cuts paths that are sorted by {@link Route} into pieces of bounded size, and orders each. */
final class Pieces implements Iterator<SegmentPath> {
  private final Iterator<Tuple2<byte[], byte[]>> sorted;
  private final int pieceSegments;
  private final long minimumBytes;
  private @Nullable Tuple2<byte[], byte[]> waiting;
  private Iterator<SegmentPath> ordered = Collections.emptyIterator();

  Pieces(Iterator<Tuple2<byte[], byte[]>> sorted, int pieceSegments, long minimumBytes) {
    this.sorted = sorted;
    this.pieceSegments = pieceSegments;
    this.minimumBytes = minimumBytes;
    advance();
  }

  @Override
  public boolean hasNext() {
    return ordered.hasNext() || waiting != null;
  }

  @Override
  public SegmentPath next() {
    if (!ordered.hasNext()) {
      // Lets go of the last piece before the next is read.
      ordered = Collections.emptyIterator();
      List<SegmentPath> piece = readPiece();
      Piece.order(piece, minimumBytes);
      ordered = piece.iterator();
    }
    return ordered.next();
  }

  private List<SegmentPath> readPiece() {
    if (waiting == null) {
      throw new NoSuchElementException();
    }
    byte[] route = waiting._1();
    List<SegmentPath> piece = new ArrayList<>();
    long segments = 0;
    while (waiting != null && segments < pieceSegments && Route.sameBucket(route, waiting._1())) {
      SegmentPath path = SegmentPath.read(waiting._2());
      piece.add(path);
      segments += path.length();
      advance();
    }
    return piece;
  }

  private void advance() {
    waiting = sorted.hasNext() ? sorted.next() : null;
  }
}
