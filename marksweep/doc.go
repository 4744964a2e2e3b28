// Package marksweep is writeonce's memory management: inference of the classes
// that need tracing, and an incremental mark-sweep collector for them.
//
// [Infer] classifies each class. An owned value has one owner and dies with it.
// A traced object may be aliased freely, and only the sweep frees it. Nothing
// is counted.
//
// A [Shard] collects its own heap, in slices between the program's steps, and
// moves nothing. A cycle keeps whatever was reachable when it began or has been
// allocated since, because:
//
//  1. [Shard.Begin] shades all the roots at once. They are never scanned again.
//  2. The marker shades an object's targets before it blackens the object.
//  3. While marking, whatever takes a reference out of the heap shades its
//     target first (Yuasa's deletion barrier). So the program cannot cut a path
//     of the snapshot ahead of the marker.
//  4. An object born while marking is black. One born while sweeping is white,
//     and lies behind the sweep's cursor.
//
// The checks are in the packages lemmas and subject, which this one does not import.
package marksweep
