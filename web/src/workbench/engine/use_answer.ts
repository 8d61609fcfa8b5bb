// Keeps the program's answer to a question that changes as the user types.
import {useLayoutEffect, useRef, useState} from 'preact/hooks';

import {type Engine, jsonOf} from './client';
import type {Request} from './protocol';

export interface Answer<Value> {
  /** Of the last request that has been answered. It has one of the two. */
  value?: Value;
  refusal?: string;
  request?: Request;
  isCurrent: boolean;
}

/** Requests that come while one runs give way to the last of them. Without a request there is no answer. */
export function useAnswer<Value>(engine: Engine, request: Request | undefined): Answer<Value> {
  const [answer, setAnswer] = useState<Omit<Answer<Value>, 'isCurrent'>>({});
  const state = useRef({wanted: request, isRunning: false}).current;

  async function catchUp(): Promise<void> {
    state.isRunning = true;
    for (let asked; state.wanted && asked !== state.wanted;) {
      asked = state.wanted;
      const got = await engine.ask(asked).then(
        (reply) => ({value: jsonOf<Value>(reply)}),
        (error: Error) => ({refusal: error.message}),
      );
      if (state.wanted) setAnswer({...got, request: asked});
    }
    state.isRunning = false;
  }

  useLayoutEffect(() => {
    state.wanted = request;
    if (!request) setAnswer({});
    else if (!state.isRunning) void catchUp();
  }, [request]);
  return request ? {...answer, isCurrent: answer.request === request} : {isCurrent: true};
}
