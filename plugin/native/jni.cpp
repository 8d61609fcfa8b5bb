// The native methods of Engine.java. A handle owns an Engine from create to destroy, and one thread uses it
// at a time. Every C++ exception becomes an IllegalStateException.
#include <jni.h>
#include <malloc.h>

#include <array>
#include <exception>
#include <memory>
#include <string>

#include "plugin/native/crash_marker.hpp"
#include "plugin/native/engine.hpp"

namespace {

using capsched::yarn::CrashWatch;

struct Handle {
  std::string marker;
  std::unique_ptr<capsched::yarn::Engine> engine = std::make_unique<capsched::yarn::Engine>();

  std::string call(jlong now, std::string_view batch) const {
    const CrashWatch watch(marker);
    return engine->call(now, batch);
  }
};

/// JNI takes modified UTF-8, of which ASCII is a safe part. This allocates nothing, as memory may have run
/// out.
void throw_in_java(JNIEnv* env, std::string_view what) noexcept {
  std::array<char, 512> message{};
  for (std::size_t at = 0; at < what.size() && at + 1 < message.size(); ++at)
    message[at] = what[at] >= ' ' && what[at] <= '~' ? what[at] : '?';
  if (env->ExceptionCheck() == JNI_TRUE) return;
  if (jclass type = env->FindClass("java/lang/IllegalStateException")) env->ThrowNew(type, message.data());
}

template <class Work>
auto guarded(JNIEnv* env, Work work) noexcept -> decltype(work()) {
  try {
    return work();
  } catch (const std::exception& error) {
    throw_in_java(env, error.what());
  } catch (...) {
    throw_in_java(env, "an unknown C++ exception");
  }
  return {};
}

Handle* handle_at(jlong handle) {
  return reinterpret_cast<Handle*>(handle);  // NOLINT(performance-no-int-to-ptr): Java can only hold a number
}

jbyteArray call(JNIEnv* env, const Handle& handle, jlong now, jbyteArray bytes, jint length) {
  std::string batch(static_cast<std::size_t>(length), '\0');
  env->GetByteArrayRegion(bytes, 0, length, reinterpret_cast<jbyte*>(batch.data()));
  if (env->ExceptionCheck() == JNI_TRUE) return nullptr;
  const std::string answer = handle.call(now, batch);
  if (answer.size() > std::numeric_limits<jsize>::max()) throw std::length_error("the answer is too long");
  const auto size = static_cast<jsize>(answer.size());
  jbyteArray result = env->NewByteArray(size);
  if (result != nullptr)
    env->SetByteArrayRegion(result, 0, size, reinterpret_cast<const jbyte*>(answer.data()));
  return result;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): JNI sets these names
extern "C" {

JNIEXPORT jlong JNICALL Java_capsched_yarn_Engine_create(JNIEnv* env, jclass /*type*/, jstring marker) {
  return guarded(env, [&] {
    std::string path(static_cast<std::size_t>(env->GetStringUTFLength(marker)), '\0');
    env->GetStringUTFRegion(marker, 0, env->GetStringLength(marker), path.data());
    if (env->ExceptionCheck() == JNI_TRUE) return jlong{0};
    const CrashWatch watch(path);
    return reinterpret_cast<jlong>(new Handle{path});
  });
}

JNIEXPORT void JNICALL Java_capsched_yarn_Engine_destroy(JNIEnv* /*env*/, jclass /*type*/, jlong handle) {
  const std::unique_ptr<Handle> ended(handle_at(handle));
  const CrashWatch watch(ended->marker);
  ended->engine.reset();
}

JNIEXPORT jbyteArray JNICALL Java_capsched_yarn_Engine_exchange(JNIEnv* env, jclass /*type*/, jlong handle,
                                                                jlong now, jbyteArray bytes, jint length) {
  return guarded(env, [&] { return call(env, *handle_at(handle), now, bytes, length); });
}

JNIEXPORT jlong JNICALL Java_capsched_yarn_Engine_heapBytes(JNIEnv* /*env*/, jclass /*type*/) {
#if __GLIBC_PREREQ(2, 33)
  const struct mallinfo2 heap = mallinfo2();
#else
  const struct mallinfo heap = mallinfo();  // its counts wrap at 2 GiB
#endif
  return static_cast<jlong>(heap.uordblks) + static_cast<jlong>(heap.hblkhd);
}
}
// NOLINTEND(readability-identifier-naming)
