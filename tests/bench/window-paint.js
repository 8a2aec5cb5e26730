/** Runs in a page that is starting. Gives the times at which its composer, and then its conversation, showed. */
export async function paintTimes(isEmpty) {
  const painted = async (css) => {
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector(css));
    return scheduler.postTask(Date.now, { priority: 'user-blocking' });
  };
  if (isEmpty) return [await painted('body')];
  return Promise.all([painted('textarea:focus'), painted('.entry')]);
}
