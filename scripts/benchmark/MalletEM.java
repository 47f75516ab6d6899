// Runs MALLET's naive Bayes EM, which its command line cannot give unlabelled documents.
// The first args[0] documents of train.v keep their labels. Prints seconds and test accuracy.

import cc.mallet.classify.Classifier;
import cc.mallet.classify.NaiveBayesEMTrainer;
import cc.mallet.types.Instance;
import cc.mallet.types.InstanceList;
import java.io.File;

public class MalletEM {
    public static void main(String[] args) {
        InstanceList train = InstanceList.load(new File("train.v"));
        InstanceList test = InstanceList.load(new File("test.v"));
        for (int row = Integer.parseInt(args[0]); row < train.size(); row++) {
            Instance document = train.get(row);
            document.unLock();
            document.setTarget(null);
            document.lock();
        }
        long started = System.nanoTime();
        Classifier model = new NaiveBayesEMTrainer().train(train);
        System.out.println((System.nanoTime() - started) / 1e9 + " " + model.getAccuracy(test));
    }
}
